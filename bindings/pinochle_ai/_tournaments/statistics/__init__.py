"""What the stored games show."""
