"""Every setting, declared once in a typed record."""
