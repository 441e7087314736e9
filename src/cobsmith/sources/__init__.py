"""The source languages of other compilers: PRAY source, CAOS2Pray and CAOS2Cob."""
