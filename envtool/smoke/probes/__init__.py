"""What runs inside the target. It works on Python 3.7, and imports nothing of envtool."""
