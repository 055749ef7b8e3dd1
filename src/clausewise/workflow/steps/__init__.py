"""What each rule runs: a function of its files and one record of settings."""
