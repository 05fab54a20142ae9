"""The method's two punctuation lists. They differ, and neither has the full stop `。`."""

ALIGNMENT_PUNCTUATION = frozenset(
    "！？｡＂＃＄％＆＇（）＊＋，－／：；＜＝＞＠［＼］＾＿｀｛｜｝～"
    "｟｠｢｣､、〃》「」『』【】〔〕〖〗〘〙〚〛〜〝〞〟〰〾〿–—‘"
    "'‛“”„‟…‧﹏!\"#$%&'()*+,-./:;<=>?@["
    "\\]^_`{|}~"
)

# A string, because the method looks for substrings of it: the order counts.
MERGE_PUNCTUATION = (
    "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
    "！？｡＂＃＄％＆＇（）＊＋，－／：；＜＝＞＠［＼］＾＿｀｛｜｝～"
    "｟｠｢｣､、〃》「」『』【】〔〕〖〗〘〙〚〛〜〝〞〟–—‘'‛“"
    "”„‟…‧."
)
