"""Teaching without hands: lessons, clash checks, rehearsals and corrections."""
