"""How `best` translates in models of formats 1 to 3. Nothing here is trained any more."""
