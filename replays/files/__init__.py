"""Files as people save them: campaign files, archives, sheets and overlays."""
