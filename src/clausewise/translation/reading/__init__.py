"""From the lines or trees that a user gives to the sentences that a system translates."""
