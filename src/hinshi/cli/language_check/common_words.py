"""Some of the most common words of each language, which make up a fifth or more of its texts.

A word that two languages share must be in both lists, or it would count as evidence for just one.
"""

from __future__ import annotations

_WORDS = {
    "en": """the of and to a in is that it for was on are as with he she they at be this have from
        or by not but what we you i an his her my were had has will would can there which do been
        their said who about if all more when so up out one also no me our your its than them after
        some just like how""",
    "cs": """a se na v je to s že k i si o do z pro jsem jako by ve ale nebo jsou za co tak aby má
        které po při od byl u mi bude jak své jeho jejich ještě být jen jsme než také mu když už
        bylo není který ho nás bych tu byla která mě jsi ani ne já ze podle před""",
    "da": """at i er og på til en for det har af ikke du med den de kan et der som så om jeg var
        eller ved fra han skal være vil din sig over man mig men ud også dig efter havde to meget få
        blev noget år andre alle siger været dem vi kunne hun have når min hvor mere op mange hvis
        end da kun nu under sin skulle denne kommer får må disse bare dette hvad os mod nogle bliver
        blive ind sagde blevet""",
    "de": """und die der in ist zu dem den nicht das mit ich von ein es sich auf war für auch sind
        eine sehr als hat an man aus des bei werden wie dass kann noch nur einer so wir sie haben
        aber wurde nach du mir einen mich wird immer im oder er habe um uns schon einem bin vor mehr
        waren was am gibt hatte über durch da alle zum zur""",
    "es": """de la el en y que a se un los es con una por las no del para su lo como más me al fue o
        mi muy le pero sus está este dos era son ha ser años tiene también te esta sobre entre
        cuando puede sin todo hasta ya hacer estaba si desde todos porque él qué había durante donde
        bien nos tu e va he hay yo han""",
    "fi": """ja on että oli ei tai se ovat joka myös mutta kuin hän sen kun ole sekä vuonna sitä
        niin mukaan voi kanssa vain siitä olla olisi ollut jos hänen sitten jotka kaikki jossa nyt
        jonka sillä jo kuitenkin ennen eivät tämän tämä paljon vielä mitä olivat jälkeen aina en ne
        he me te mikä hyvin miten kuten koska vaikka noin""",
    "fr": """de la le à et les est en un des une dans a que du pour par il qui pas sur se au plus
        son ne sont ce avec était été ou sa comme ont vous elle deux mais cette y ses être fait tout
        leur nous même aux avait lui très aussi entre on je bien après si peut où dont ces me tu te
        nos""",
    "id": """yang dan di dengan ini dari pada untuk adalah tidak dalam itu akan ke sebagai atau
        tahun oleh dapat saya menjadi juga telah ada mereka seperti sebuah lebih orang satu karena
        bisa merupakan kamu tersebut ia bahwa banyak memiliki sangat saat seorang dia kepada sudah
        secara lain aku beberapa kita antara harus lagi tak""",
    "it": """di che la il è e a in un per si non i le da una con sono ha lo come della più questo
        del gli ma anche ad ci su o essere ed può se era questa nel alla sua al suo dei delle perché
        nella loro cui mi stato solo molto tutti hanno tra ne sia ho quando lui me ai alle durante
        va te tu dal""",
    "ja": "の に は を た が で て と し も な か だ い ん ね よ ば や へ お さ れ る す ま こ",
    "nb": """i og er som en å på det til av for har med ikke at de et den var om jeg du kan fra han
        ble vil seg vi så men meg skal også være eller hadde etter ut noe dette må sier opp andre
        ved sin blir alle deg over ha mer bare enn mange denne noen år når mot hun få nå da bli oss
        der to man kommer min dem kunne hvor skulle under får disse din hvis sa hva vært mye inn
        blitt""",
    "nl": """de het van een in en is te dat op zijn niet met voor je was die aan ik om als hij heeft
        maar ze naar uit bij er door dan u of over geen hebben werd ook meer had heb haar zich na
        wat nog al kan worden tot mijn me zou dit we hem zo kunnen wel deze moet wordt nu hun waren
        alle""",
    "pt": """de a o que em e é um do uma para da os com não por se as mais no como na foi dos está
        ao sua ser à seu você das ou tem muito são ele mas me sobre já isso anos também entre eu
        pode pelo nos ainda pela era até disse quando mesmo ter há estão vai este ela seus todos
        esta porque desde durante te""",
    "ro": """de în și a să la o cu se pe nu un din este care mai că pentru au ce fi ca fost lui sunt
        sau al am acest ar şi era trebuie prin e el când toate va după ale poate foarte această dar
        ai le ne cum ei fie mult unui sa nici cel unei își dacă are fără te despre eu vor""",
    "ru": """и в на не что с я это как а он по у для к о но из за от все его так или нас ты то мы же
        мне они был она только бы года чтобы вы нет их меня есть до было уже быть где без будет
        также во очень можно была когда да этом может там если ещё еще со более вас того тут при""",
    "sv": """och att i som är en på det för av inte de med den till har om ett sig så var kan jag
        man han vi du sin eller hon från måste än men mig vara där skulle hade ha dem alla när mer
        detta kommer mycket få här andra upp blir vad bara ut då får också under något ska nu oss
        mot efter blev min år dig bli din""",
    "uk": """і не в на що з у до це ми я та за про є як для які а щоб від ви його цього буде тому
        дуже чи ти так ще він мене який із нас те коли було того але всі мені вже все бути по або й
        вони вона яка був має її би тут вас якщо то там без також після""",
    "zh": """的 是 了 在 不 我 有 他 这 个 们 中 来 上 为 和 到 也 时 就 你 说 对 于 与 会 要
        以 一 吗 从 后 被 她 没 很""",
    # These have no ready-made model, and must not be taken for a language that has one.
    "af": """die van en in is het nie te wat om op vir met dat word sy hy ek jy ons hulle aan was as
        ook maar of sal kan deur uit by na oor my moet hierdie baie daar tot gaan meer al nog haar
        hom dit wees gesê""",
    "bg": """и на в да се за е от с не че по са като това ще но си които който към бе във със има а
        до при след много или му го той тя те ние аз беше може как когато само още този тази една
        един без така там все ли""",
    "ca": """de la i el que a en les per un del els una amb es no al és ha dels més com va però
        aquest aquesta seva seu són hi han o ser entre quan també molt tot ja fins sobre on pel als
        van perquè què li ho se si era havia està fer pot""",
    "gl": """de a o que e en do da un unha para non os as con se no na por máis como é dos das ao
        seu súa ou pero foi tamén entre sobre xa cando moi ten son polo pola co coa nos este esta
        está ser era desde todos porque hai ata me te pode durante anos""",
    "hu": "a az és hogy nem is egy meg van de csak ez már vagy volt még mint el ki kell azt minden",
    "pl": """i w z na się nie do to że jest o a jak po co ale od przez dla za tak czy jego lub są ze
        oraz tym który które która był była było być już tylko może ma jej ich tego ten by przy
        bardzo także jeszcze gdy tu mi""",
    "sk": """a sa na v je to s že k aj si o do z pre som ako by vo ale alebo sú za čo tak aby má
        ktoré po pri od bol u mi bude svoje jeho ich ešte byť len sme než tiež mu keď už bolo nie
        ktorý ho nás tu bola ktorá ma ani ja zo podľa pred""",
    "tr": "ve bir bu da de için ile çok olarak daha en gibi o ne ama her olan kadar veya sonra var",
    "vi": "và của là có không được các trong cho một người những với đã này để tôi khi cũng sẽ",
}
COMMON_WORDS = {code: frozenset(words.split()) for code, words in _WORDS.items()}
