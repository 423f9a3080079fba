"""What surrounds the pages: the top bar, its menus, notices and the status bar."""
