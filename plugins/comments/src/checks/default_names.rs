//! The names that the editor gives a new project's variable, message and custom block, in each of its languages.
//! They are those of the Scratch Foundation's `scratch-l10n`, from 3.1 to 6.1.

pub(super) fn is_variable(name: &str) -> bool {
    is_among(name, VARIABLES)
}

pub(super) fn is_message(name: &str) -> bool {
    is_among(name, MESSAGES)
}

pub(super) fn is_custom_block(words: &str) -> bool {
    is_among(words, CUSTOM_BLOCKS)
}

/// Languages and releases differ in their spaces and capitals, as in `my variable` and `MyVariable`.
fn is_among(name: &str, names: &[&str]) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|&letter| letter != ' ').map(|letter| letter.to_ascii_lowercase())
    }
    names.iter().any(|known| letters(known).eq(letters(name)))
}

#[expect(clippy::unicode_not_nfc, reason = "the editor spells them so")]
#[rustfmt::skip]
const VARIABLES: &[&str] = &[
    "a minha variável", "a miña variábel", "abubuwa masu canzawa na", "an caochladair agam", "az én változóm",
    "biến của tôi", "değişkenim", "fy newidyn", "guheroka min", "hukniraqni", "i-variable yam",
    "i-variable yami", "kibadilika changu", "la meva variable", "la mia variabile", "la mio variable",
    "lo mío variable", "m'athróg", "ma variabla", "ma variable", "mano kintamasis", "mans mainīgais",
    "meine Variable", "mening o'zgaruvchim", "mi variable", "mia variablo", "mijn variabele", "min variabel",
    "minha variável", "minu muutuja", "moja spremenljivka", "moja varijabla", "moja zmienna", "moje proměnná",
    "muuttujani", "my variable", "my veranderlike", "myn fariabele", "nire aldagaia", "phapanyo ya ka",
    "pharologanyo ya me", "premenná", "taku taurangi", "toʾoku variable", "variabel saya", "variabila mea",
    "variable ko", "varyab mwen la", "mənim dəyişənim",
    "η μεταβλητή μου", "исхатәу аҽеиҭак", "мая зменная", "менің айнымалым",
    "миний хувьсагч", "моя змінна", "моя переменная", "моята променлива", "моја променљива", "իմ փոփոխականը",
    "המשתנה שלי", "متغيري", "متغیر من", "گۆڕاوەکەم", "मेरा वेरिएबल", "আমার ভ্যারিয়েবল", "ମୋ ଭେରିଏବଲ୍",
    "ตัวแปรของฉัน", "ჩემი ცვლადი", "អថេរខ្ញុំ", "へんすう", "変数", "我的变量", "나의 변수",
];

#[rustfmt::skip]
const MESSAGES: &[&str] = &[
    "Mensagem 1", "Nachricht1", "bericht1", "berjocht1", "besked1", "boodskap1", "dæmiUmNafnÁSkilaboðum",
    "haber1", "ismarıc 1", "karere1", "ki hāŋa1", "meddelande1", "melding1", "mensache1", "mensagem 1",
    "mensahe1", "mensaje1", "mensaxe1", "mesaj1", "mesaĝo1", "message1", "messaggio1", "messatge1", "mezua1",
    "missatge1", "molaetsa 1", "molaetša1", "neges1", "pesan1", "peyam1", "poruka1", "qillqa1", "saƙon1",
    "sporočilo1", "správa1", "teachdaireachd1", "teachtaireacht1", "teade1", "tin nhắn 1", "ujumbe1",
    "umyalezo wokuqala", "umyalezo1", "viesti1", "wiadomość1", "xabar1", "ziņa1", "zpráva1", "üzenet1",
    "žinutė1", "μήνυμα1", "ацҳамҭа1", "мэссэж1", "паведамленне1", "повідомлення1", "порука1", "сообщение1",
    "съобщение1", "хабарлама1", "հաղորդագրություն1", "מסר 1", "الرسالة 1", "الرسالة ١",
    "نامەی1", "پیام 1", "संदेश 1",
    "বার্তা1", "ସନ୍ଦେଶ 1", "ข้อความ1", "შეტყობინება1", "መልእክት1", "សារ 1", "メッセージ1", "消息1", "메시지1",
];

#[rustfmt::skip]
const CUSTOM_BLOCKS: &[&str] = &[
    "Blockname", "Tên khối", "ainm an bhloic", "ainm a’ bhloca", "block name", "blocknamn", "blok adı",
    "blok nomi", "bloka nosaukums", "blokearen izena", "blokknév", "bloknaam", "bloknamme",
    "bloko pavadinimas", "blokun adı", "brikkens navn", "champapa sutin", "enw bloc", "igama lamabhulokisi",
    "igama lebhloko", "igama lebhulokisi", "ime bloka", "ingoa paraka", "iŋoa o te avahata poto roa puŋa",
    "jina la bloku", "klossnamn", "klossnavn", "leina la boloko", "leina la poloko", "lohkon nimi",
    "meno bloku", "nafn kubbs", "nama balok", "navê blokê", "nazwa bloku", "nom del bloc", "nom del blòc",
    "nom du bloc", "nombre d'o bloque", "nombre del bloque", "nome del blocco", "nome del bloque",
    "nome do bloco", "nome do bloque", "nomo de bloko", "non blòk la", "numele blocului", "název bloku",
    "pangalan ng block", "ploki nimi", "sunan tubali", "όνομα εντολής", "аблок ахьӡ", "блокийн нэр",
    "блоктың атауы", "име блока", "име на блок", "назва блока", "назва блоку", "название блока",
    "մասնիկի անունը", "שם הלבנה", "اسم اللبنة", "اسم قطعه", "نام قطعه", "ناوی بلۆک", "खंड का नाम",
    "ব্লকের নাম", "ବ୍ଲକ ର ନାମ", "ชื่อบล็อก", "ბლოკის სახელი", "የጥምር ስም", "ឈ្មោះប្លុក", "ブロックめい", "ブロック名",
    "积木名称", "積木名稱", "블록 이름",
];
