"""What the writer thinks of a value: a verdict belongs to its clause, and a view to whoever holds it."""

import re
from typing import Literal

# false: called wrong, which chooses it where the question asks for the false statement.
Verdict = Literal["rejected", "false", "affirmed", "chosen"]

TRAILER = r"[ )\]】\"'”’」》项罪吧]|选项"
_END = r"(?![^,;。.!)\n])"
# A negation reaches a value across auxiliaries and verbs of judging, and across whom they are said of.
_JUDGING = (
    "[应当该能可会宜要得再另被按以予对为是算定选判属归犯甲乙其]|足以|将|单独|直接|认[定为]|觉得|同意|赞[成同]|支持|采纳"
    "|理由|评价|证[据明]|被?告人|在?于|[择处]|构成|成立|[涉提]及|适[用合]|存在|包[括含]|符合|具备|满足|触[发犯]|转化|达到"
    "|一起|答案|的?(?:标签|类别|罪名|法条|事件)有?"
)
_OF_WHOM = r"(?:认[定为]|觉得|证明|[应当宜能]对)[^,;。:\n而但却应只仅]{1,10}?(?:犯|构成|是|以|属于)"
_DENIED_BEFORE = re.compile(
    rf"(?:(?:不|没有?|未|难以|无[法需须]|是否)(?:{_JUDGING}|充分){{0,6}}(?:{_OF_WHOM})?|[谈算称]不上|(?<![分类])别选"
    r"|[非无]|(?<!不)(?<!不能)(?<!无法)排除了?|(?<!排)除了?"
    r"|[区有]别于|不同于|误(?:选|[认以]为是?)|(?P<false>(?:错误|不正确)的?(?:答案|选项)?[是为有:])"
    r"|(?:n't|(?<![a-z])(?:not|cannot|never|neither|nor|except|than|instead of|anything but|rule out"
    r"|eliminate|reject))(?: be| choose| pick| select| (?:think|believe)(?: it is| it's| the answer is)?)?)"
    r"(?:[ :(\[\"'“‘「《]|(?<=:)\n|选项|有期徒刑|刑法|人民币|option){0,4}\Z"
)
_VERDICTS = (
    r"(?:(?P<chosen>[当应]选|最?符合题[意目]|(?:正确|最佳)的?(?:答案|选项)|莫属|为宜"
    r"|(?:最|[较更]为?|比较)(?:合适|[恰适妥]当|准确|符合|合理)"
    r"|is the (?:correct |right |best )?(?:answer|option|choice))"
    r"|(?P<false>[就算选]?错(?!不了)误?|有误|不太?(?:对|正确|准确|成立|符合?(?!合?题意))|不能成立|[✗✘❌]|有问题"
    rf"|×{_END}|不妥当?|于法无据|(?:没有?|缺乏|毫无)(?:法律)?(?:[依根]据|道理)|[说讲站行]不(?:通|住脚|过去)"
    rf"|不(?:行|靠谱){_END}|荒谬|离谱|(?:is |are )?(?:wrong|incorrect|false))"
    rf"|(?P<rejected>不[当能应可]?选(?![ a-f])|不是(?:正确|答案)|不适用|不符合?题意|[过太偏畸][重轻高低长短]"
    rf"|(?:不(?![属包])|难以|无法)(?:{_JUDGING}|合[适理]|[恰适]当){{1,4}}的?{_END}|证据不足|我不同意|干扰项"
    rf"|(?:与[^,;。\n]{{1,12}})?(?:无关|不符{_END})|(?<=:) ?(?:[无否]|no){_END}|无(?:异议|争议)"
    r"|[可应被予]?以?排除|陷阱|[以之]外|fails|(?:is|are|does)(?: also)?(?: not|n't)"
    rf"|吗?\? ?(?:显然)?(?:不(?:[是对像]|可能)?|否|no){_END})"
    rf"|(?P<affirmed>正确|(?:对的?|符合){_END}|[✓✔√✅]|(?:is )?(?:correct|right|true|fits)(?![a-z])))"
)
_ADVERB = r"[都均皆也才是为并更]|显然|明显|肯定|其实|完全|常见的|可以首先|(?:is|are) (?:all|both|also) "
_NEXT_TO = re.compile(
    rf"(?:(?>(?:{TRAILER})*)\([^()]{{1,12}}\)(?=不))?"
    rf"(?>(?:{TRAILER}|的?(?:说法|表述|观点|指控|刑期)|的(?=证据)|这个|有期徒刑|[两三]个?选?项|{_ADVERB}){{0,6}})"
    rf"(?:[:,.(] ?(?=(?:错误?|不对|不?正确|对|[无否✓✔√✅✗✘❌×]|no){_END})|\((?=不))?{_VERDICTS}"
)
# A clause that is nothing but a verdict speaks of the value before it.
_OWN_CLAUSE = re.compile(
    r"(?:[,;。.:(\n—]|<eoa>) ?(?:但是?|不过|然而|故|因此|所以|but |so )?"
    r"(?:(?P<points>(?:[这该此]个?|以上|上述)(?:答案|选?项|结[论果]|数字|金额|刑期|罪名?)?"
    r"|(?:this|that|which)(?: answer)? )"
    r"|[这该此本][一种]?(?:[项案罪条]|说法|表述|观点)?中?|说法|表述|[二两三]者)?"
    rf"(?:(?P<all>[都均皆])|{_ADVERB}){{0,3}}{_VERDICTS}[的了]?{_END}"
)
_SAYS = r"[^,;。\n]{0,8}?(?:认为|觉得|以为|主张|提出|[辩声]?称|指控|建议|[要请]求|会?选|说)[,:]?"
_SAME_CLAUSE = r"(?:(?!但|而|我|本院|but )[^,;。\n]){0,40}\Z"
_NOT_OWN = re.compile(
    rf"(?:(?:有的?人|(?:有|一种|少数)(?:观点|说)|[有的些多](?:同学|学者|考生|人)|辩护(?:人|律师)){_SAYS}"
    r"|(?:some|others|one might)(?: [a-z]+){0,2} (?:say|argue|think|choose|pick)"
    r"|(?:如果|若(?!干)|假[如设]|除非|(?<![a-z])if )(?!我|要[选我]|不[对是行]|i )"
    rf"(?:[^,;。\n]{{1,40}}, ?(?=[则就那才便还应可将会构选答判]|then|the answer|it would))?){_SAME_CLAUSE}"
)
_PROVISIONAL = re.compile(
    rf"(?:(?<!根据)(?:公诉|起诉书|检察|[检控]方|[一原]审){_SAYS}|同案犯|类似案件|起初|本来|一开始|先算|[乍初]一?看"
    rf"|看似|表面上|虽然|与其|类似的题|at first|initially"
    rf"|prosecutors? (?:asked|sought|recommend)){_SAME_CLAUSE}"
)
_TALKED_ABOUT = re.compile(rf"(?>(?:{TRAILER})*)(?:要求|需要|必须|是指|针对|不同,|requires|[吗呢]?\?)")
_NEGATED = re.compile(rf"(?>(?:{TRAILER}|[:。都均则并也]){{0,6}})(不|没有)([一-鿿]{{2}})")
_PREDICATE = re.compile(rf"(?>(?:{TRAILER}|[都均也]){{0,6}})([一-鿿]{{4}})")
_ENDORSED = re.compile(r"(?<![不能难])(?:成立|予以(?:支持|采纳)|我(?:同意|赞同)|正是如此|确实如此)")
_REBUTTED = re.compile(r"(?:但|然而|不过|but |however)[^。\n]{0,24}?(?:不[足能成予构对]|错|not)|无罪")


def verdict(before: str, after: str, alone: bool) -> tuple[Verdict | None, bool]:
    """The verdict between a value's neighbours, and whether it takes in the sentence's earlier values.

    A value that is put forward `alone` is taken back only by a clause that points at it.
    """
    denial = _DENIED_BEFORE.search(before)
    if denial and not after.startswith("莫属"):
        return ("false" if denial["false"] else "rejected"), False
    found = _NEXT_TO.match(after)
    for clause in _OWN_CLAUSE.finditer(after.partition("\n\n")[0]):
        takes_back = clause["points"] or "题意" in clause[0] or "选" in clause[0]
        if takes_back or not (alone or found or "\n" in after[: clause.start() + 1]):
            found = clause
    kinds: tuple[Verdict, ...] = ("chosen", "false", "rejected", "affirmed")
    kind = next((kind for kind in kinds if found and found[kind]), None)
    return kind, bool(found and found.re is _OWN_CLAUSE and found["all"])


def in_asked_words(after: str, asked: str) -> Verdict | None:
    """A verdict in the question's own words: 属于… or 不属于…, where it asks which 属于…."""
    if (said := _NEGATED.match(after)) and said[2] in asked and said[1] + said[2] not in asked:
        return "rejected"
    return "affirmed" if (said := _PREDICATE.match(after)) and said[1] in asked else None


def standing(before: str, after: str) -> Literal["own", "provisional", "foreign"]:
    """Another's view and a supposed case are foreign. A charge, a first guess or a definition yields."""
    foreign = _NOT_OWN.search(before)
    if not (foreign or _PROVISIONAL.search(before) or _TALKED_ABOUT.match(after)):
        return "own"
    if _REBUTTED.search(after):
        return "foreign"
    return "own" if _ENDORSED.search(after) else "foreign" if foreign else "provisional"
