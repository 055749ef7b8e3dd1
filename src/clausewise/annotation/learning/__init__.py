"""What a project learns from its accepted labels, while the person goes on."""
