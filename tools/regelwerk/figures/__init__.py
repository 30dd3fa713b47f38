"""Pictures of scenes, odds and proposals, as SVG without scripts. The same input always gives the same bytes."""
