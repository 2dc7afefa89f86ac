"""Players learn nothing of a secret, in any system, until play brings it out."""
