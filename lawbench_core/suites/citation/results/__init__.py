"""Results of the citation suite: summaries, result files, boards, floors and the scorers' agreement."""
