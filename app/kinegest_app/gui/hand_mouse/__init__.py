"""What the hand mouse shows above all windows: ring, palette, keys and advice; and its way back."""
