"""What every page shares: templates, sign-in, CSRF and headers."""
