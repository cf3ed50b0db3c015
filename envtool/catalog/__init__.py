"""What envtool knows, as data that users can extend."""
