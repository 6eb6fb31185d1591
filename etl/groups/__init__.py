"""Read releases of orthologous groups: OMA's, other tools' and users' own tables."""
