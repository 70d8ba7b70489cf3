// Sources include this, but their portable paths use nothing of it.
