import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.text.secrets.mask import MASK, mask

# Put together here, so that no scanner takes this file for a leak.
NOISE = "a1B2c3D4" + "e5F6g7H8" + "i9J0k1L2" + "m3N4o5P6" + "q7R8"
WORD = "Tr0ub-" + "fake-77"
BEGIN, END = (f"-----{edge} RSA PRIVATE " + "KEY-----" for edge in ("BEGIN", "END"))

TOKENS = [
    *(prefix + NOISE for prefix in ("sk-", "sk-" + "ant-api03-", "gh" + "p_", "hf_", "glpat-")),
    "AK" + "IA" + NOISE[:16].upper(),
    "AI" + "za" + NOISE[:35],
    "xox" + "b-1234-" + NOISE,
    ".".join(["ey" + "J" + NOISE] * 3),
]
PASSWORD_SETTINGS = [
    "Log in with password=@ on staging.",
    "The password is @.",
    "the password for the staging box is @, sadly",
    'DB_PASSWORD = "@"',
    'password: str = "@"',
    '{"user": "a", "password": "@"}',
    r'"{\"password\": \"@\"}"',
    "db:\n  password: @\n  port: 5",
    "**Password:** @",
    "Password：@",
    "密码：@",
    "Password:\n@\nSign in",
    "| password | @ |",
    "<password>@</password>",
    "mysql --password @ -h db",
    "Server=a;Pwd=@;Port=1",
    "config['api_key'] = '@'",
    "API key: `@`",
    "'secret' => '@',",
    'connect(password=b"@")',
    "user: a pass=@",
    'dbPass = "@"',
    'setPassword("@")',
    "curl -u a:@ https://example.org",
    "密码是@",
    "İİİ password=@",
]


@pytest.mark.parametrize("token", TOKENS)
def test_issued_tokens(token):
    assert mask(f"Use {token}, then stop.") == f"Use {MASK}, then stop."


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *((template, WORD) for template in PASSWORD_SETTINGS),
        ("password: @", "swordfish"),
        ("Wifi password: @", "Swordfish"),
        ("export DB_PASSWORD=@", "swordfish"),
        ("password = @", "hunter2"),
        ("password=@", "Password123!"),
        ("password=@", "Summer_2019"),
        ("password: @", "123456"),
        ('passphrase = "@"', "copper kettle winter orchard"),
        ("API_KEY=@", "fake-0000-1111"),
        ("aws_secret_access_key = @", NOISE[:9] + "/" + NOISE + "+a"),
        ("token: @", NOISE),
        ('serviceKey: "@"', NOISE),
        ("api\\_key = @", NOISE),
        ('The password is "@".', "swordfish"),
        ("CREATE USER a WITH PASSWORD '@';", "abc12345"),
        ("password: @", "Xy7,kL2$9q"),
        ("token: @ and so on", NOISE * 30),
        ("https://example.org/a?token=@&page=2", NOISE),
        ("-H 'Authorization: Bearer @'", NOISE),
        ('{"Authorization": "Basic @"}', "dXNlcjpm" + "YWtl"),
    ],
)
def test_named_values(template, secret):
    assert mask(template.replace("@", secret)) == template.replace("@", MASK)


@pytest.mark.parametrize("secret", [WORD, "p@ss#1", "swordfish"])
def test_logins_in_addresses(secret):
    assert mask(f"postgres://app:{secret}" + "@db.example/a") == (
        f"postgres://app:{MASK}" + "@db.example/a"
    )


@pytest.mark.parametrize(
    "text",
    [
        "A good password is long, and the password is never stored.",
        "The password is base64-encoded. The secret is patience.",
        "Password: at least twelve characters",
        "The secret: 20 minutes of rest. Each token is 768-dimensional.",
        "Bearer bonds, and the bearer token in the Authorization header",
        "def login(password: str, token: Token | None = None, secret: SecretStr = None):",
        "    password: str\n    api_key: Optional[str]\n    password: Text\n",
        "connect(password=password, token=args.token2, pwd=pw)",
        "token = self.next()\npassword = getpass()\nsecret = sha256_digest",
        'password = os.environ["DB_PASSWORD"]',
        'password = input("Password: ") or ask("again")',
        'eos_token = "</s>"; pad_token = "[PAD]"; token = "identifier"; max_tokens=4096',
        'PASSWORD = "password"; api_key = "YOUR_API_KEY"; API_KEY=<key>; password=********',
        "password: ${DB_PASSWORD}\npassword: '{{ vault }}'\npassword=$PW\nPWD=/home/a",
        "postgres://user:password" + "@localhost:5432/db and http://localhost:80/@a",
        "sk-" + "x" * 30 + " task-specific-fine-tuning-of-2-large-models",
        'citation_key: doodson1921harmonic, first_pass = "forward", secret: Uint8Array',
        "The secret: COVID-19 vaccines",
        "docker run -u 1000:1000 image",
        "if password == other2value: pass",
        "The forward pass: 12layers, in which the key: 64-dimensional",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        f"A key starts with {BEGIN} and goes on from there.",
    ],
)
def test_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("gap", ["\n", " ", "\\n", '\\n"\n    "', "\n> ", "\n\n"])
def test_private_keys_keep_their_lines(gap):
    key = gap.join([BEGIN, NOISE * 2, NOISE + "+/" + NOISE, "Zm9v==", END])
    assert mask(key + " after") == gap.join([BEGIN, MASK, MASK, MASK, END]) + " after"


def test_a_key_that_is_cut_off():
    assert mask(f"{BEGIN}\n{NOISE}\nand so on") == f"{BEGIN}\n{MASK}\nand so on"


PIECES = ["password", "token", "api_key", " is ", "://", "Bearer ", BEGIN, END, NOISE, WORD, MASK]


@given(st.lists(st.sampled_from([*PIECES, *TOKENS[:2], *"=:\"' \n@\\|(,."]), max_size=14))
def test_masking_is_idempotent_and_keeps_lines(pieces):
    text = "".join(pieces)
    masked = mask(text)
    assert mask(masked) == masked
    assert masked.count("\n") == text.count("\n")
