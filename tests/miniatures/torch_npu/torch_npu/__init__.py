origin = "compiled"
