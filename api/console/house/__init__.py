"""Writing house rules from menus, for a GM who is no programmer."""
