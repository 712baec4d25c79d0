"""Users, their sign-ins, and the one-time links that stand in for mail."""
