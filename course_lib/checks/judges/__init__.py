"""The judges, by the method that they judge. Each returns a message or raises a Mistake."""
