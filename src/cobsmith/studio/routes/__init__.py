"""One module for each part of the studio. A route parses, calls operations and presents."""
