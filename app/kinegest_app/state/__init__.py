"""What the window knows and does, free of Qt."""
