"""What a script installs, creates and needs, and what is wrong with it."""
