"""Planning installs, upgrades and uninstalls."""
