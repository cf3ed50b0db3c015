"""Proof that inference runs on the device."""
