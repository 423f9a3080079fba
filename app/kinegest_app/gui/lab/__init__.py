"""The lab: comparing classifiers, and labelling many takes from a few answers."""
