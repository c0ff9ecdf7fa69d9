"""Some of the commonest words of each language, which make up a quarter or more of its texts.

Languages without a ready-made model are here too, so that Italian is not taken for Spanish.
"""

from __future__ import annotations

_WORDS = {
    "en": """the of and to a in is that it for was on are as with he she they at be this have from
        or by not but what we you i an his her my were had has will would can there which do""",
    "de": """der die das und in den von zu mit sich des auf für ist im dem nicht ein eine als auch
        es an werden aus er hat dass sie nach wird bei einer um am sind wie einen ich wir du war
        oder man""",
    "es": """de la que el en y a los se del las un por con no una su para es al lo como más pero sus
        le ya o fue este ha me mi muy está son también hay yo cuando tiene puede""",
    "fr": """de la le et les des en un du une que est pour qui dans a par plus pas au sur ne se ce
        il sont avec son aux elle je vous nous à mais été cette tu sa ou ont""",
    "ja": "の に は を た が で て と し も な か だ い ん ね よ ば や へ お さ れ る す ま こ",
    "pt": """de a o que e do da em um para é com não uma os no se na por mais as dos como mas foi ao
        ele das tem à seu sua ou eu você está são também pelo pela ela muito""",
    "ru": """и в не на я что с он а как по это но к у из за от о так же все она они мы вы для его
        был было или только при если есть ты меня мне бы уже также года""",
    "zh": """的 是 了 在 不 我 有 他 这 个 们 中 来 上 为 和 到 也 时 就 你 说 对 于 与 会 要 以 一
        吗 从 后 被 她 没 很""",
    "bg": "и на в да се за е от с не че по са като това ще но си които който към бе във със има",
    "ca": """de la i el que a en les per un del els una amb es no al és ha dels més com va però
        aquest aquesta seva són hi han""",
    "cs": "a se v na je že s z o do to i k ve pro za by ale si po jako jsou jsem nebo jeho který",
    "da": "og i at er en til på som det af av for med den har de ikke et der om vi jeg fra eller",
    "fi": "ja on ei että se hän oli ovat tai mutta kun myös joka sen kuin niin jos ole tämä hänen",
    "hu": "a az és hogy nem is egy meg van de csak ez már vagy volt még mint el ki kell azt minden",
    "id": "yang dan di dengan untuk ini itu dari dalam tidak akan pada ke juga atau ada adalah",
    "it": """di e il la che in a per un è del non i le una con si da della al dei sono più ha lo gli
        nel alla come ma anche o delle ed questo nella essere se""",
    "nl": """de van het een en in is dat op te zijn voor met die niet aan er om ook als dan maar bij
        of uit door naar heeft ik je hij wordt""",
    "pl": "i w z na się nie do to że jest o a jak po co ale od przez dla za tak czy jego lub są",
    "ro": "de și şi în a la cu o pe că din nu să un se este care mai pentru au sau al ce fost sunt",
    "sv": "och i att det som en på är av för med till den har de inte om ett han men jag var eller",
    "tr": "ve bir bu da de için ile çok olarak daha en gibi o ne ama her olan kadar veya sonra var",
    "uk": """і в на не що з у до та я а за це як про й він від для але його є по ми вона або які
        було також""",
    "vi": "và của là có không được các trong cho một người những với đã này để tôi khi cũng sẽ",
}
COMMON_WORDS = {code: frozenset(words.split()) for code, words in _WORDS.items()}
