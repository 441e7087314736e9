"""`format`: giving the scripts of files, projects and folders the one layout."""
