"""Other names of the listed charges.

Many charges are selective: a court names only the acts and objects that apply, so 贩卖毒品罪 is the charge
listed as 走私、贩卖、运输、制造毒品. Braces hold the parts to choose from.
"""

import re
from collections.abc import Iterator
from itertools import combinations, product

# Where two charges share a short name, it goes to the first.
_SELECTIVE = """
{非法制造、销售非法制造的}注册商标标识 非法{制造、买卖、运输、邮寄、储存}{枪支、弹药、爆炸物}
非法{持有、私藏}{枪支、弹药} 拒不执行{判决、裁定} {组织、领导、参加}黑社会性质组织
聚众扰乱{公共场所秩序、交通秩序} 伪造{公司、企业、事业单位、人民团体}印章 非法{采伐、毁坏}国家重点保护植物
招收{公务员、学生}徇私舞弊 {组织、领导}传销活动 非法{猎捕、杀害}{珍贵、濒危}野生动物
{伪造、变造、买卖}武装部队{公文、证件、印章} {伪造、变造}居民身份证 非法{转让、倒卖}土地使用权
{出售、购买、运输}假币 {持有、使用}假币 {引诱、容留、介绍}卖淫 {生产、销售}伪劣{农药、兽药、化肥、种子}
强制{猥亵、侮辱}妇女 非法处置{查封、扣押、冻结}的财产 骗取{贷款、票据承兑、金融票证}
非法携带{枪支、弹药、管制刀具、危险物品}危及公共安全 徇私舞弊{不征、少征}税款
{盗窃、抢夺}{枪支、弹药、爆炸物} {盗窃、抢夺}{枪支、弹药、爆炸物、危险物质}
提供{侵入、非法控制}计算机信息系统{程序、工具} {编造、故意传播}虚假恐怖信息 {走私、贩卖、运输、制造}毒品
拐卖{妇女、儿童} 过失损坏{武器装备、军事设施、军事通信} 破坏{广播电视设施、公用电信设施} 倒卖{车票、船票}
{掩饰、隐瞒}{犯罪所得、犯罪所得收益} {引诱、教唆、欺骗}他人吸毒 {生产、销售}伪劣产品
{制作、复制、出版、贩卖、传播}淫秽物品牟利 走私国家禁止进出口的{货物、物品} 走私普通{货物、物品}
盗掘{古文化遗址、古墓葬} {窝藏、包庇} {伪造、变造}金融票证 {窝藏、转移、隐瞒}{毒品、毒赃}
帮助{毁灭、伪造}证据 走私{珍贵动物、珍贵动物制品} {生产、销售}假药 非法{生产、销售}间谍专用器材
{隐匿、故意销毁}{会计凭证、会计帐簿、财务会计报告} 收买被拐卖的{妇女、儿童} {生产、销售}不符合安全标准的食品
{非法制造、出售非法制造的}发票 非法{买卖、运输、携带、持有}毒品原植物{种子、幼苗}
{伪造、变造、买卖}国家机关{公文、证件、印章} 非法{生产、买卖}警用装备 {伪造、倒卖伪造的}有价票证
{生产、销售}{有毒、有害}食品 虚开{增值税专用发票、用于骗取出口退税、抵扣税款发票} {盗窃、侮辱}尸体
走私{武器、弹药} 非法{收购、运输、加工、出售}{国家重点保护植物、国家重点保护植物制品} 劫持{船只、汽车}
{窃取、收买、非法提供}信用卡信息 {窝藏、转移、收购、销售}赃物 过失损坏{广播电视设施、公用电信设施}
非法{制造、买卖、运输、储存}危险物质 非法{收购、运输、出售}{珍贵、濒危野生动物、珍贵、濒危野生动物制品}
非法{收购、运输}{盗伐、滥伐}的林木
"""

# Real charges and plain words that hold a listed charge but are not it.
LOOKALIKES = (
    "信用证诈骗",
    "有价证券诈骗",
    "过失爆炸",
    "对有影响力的人行贿",
    "对外国公职人员、国际公共组织官员行贿",
    "爆炸物",
    "爆炸性",
)


def short_names() -> Iterator[tuple[str, str]]:
    """Each way to name a selective charge, with the name on the list."""
    for pattern in _SELECTIVE.split():
        pieces = re.split("[{}]", pattern)
        choices = [_selections(piece) if index % 2 else [piece] for index, piece in enumerate(pieces)]
        for chosen in product(*choices):
            yield "".join(chosen), "".join(pieces)


def _selections(group: str) -> list[str]:
    parts = group.split("、")
    return ["、".join(chosen) for size in range(len(parts)) for chosen in combinations(parts, size + 1)]
