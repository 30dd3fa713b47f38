"""A page of the preview, compared with the standing one as readers see both, with each difference marked."""
