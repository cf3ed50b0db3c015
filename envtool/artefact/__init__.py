"""What a wheel or a library was really built with, read from its files."""
