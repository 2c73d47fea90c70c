"""House rules that are mechanics: from what a GM wrote, to postings like any other rule's."""
