"""What runs inside the builder. It works on Python 3.7, and imports nothing of envtool."""
