"""The vocabulary of Gensou Engi (幻想演戯) and its spell cards."""
