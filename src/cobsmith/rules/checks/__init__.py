"""The rules, a module for each topic. The registry loads every module here."""
