"""The doors: the command line. Each command is a few lines over a public function."""
