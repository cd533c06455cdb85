"""What is masked, and what is left alone."""

import base64
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codekeep.guard.secrets import find_credential, mask, mask_text, use_patterns


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


KEY_LINES = base64.encodebytes(random.Random(0).randbytes(200)).decode().split()
HEADER, FOOTER = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))

CREDENTIALS = [
    ('key = "AKIA{}"', made_up(16, string.ascii_uppercase + "234567")),
    ("aws_secret_access_key = {}", made_up(40)),
    ("export GITHUB=ghp_{}", made_up(36)),
    ('{{"log": "line\\nghp_{}"}}', made_up(36)),
    ("# glpat-{}", made_up(20)),
    ("slack: xoxb-1234567890-{}", made_up(24)),
    ("Stripe('sk_live_{}')", made_up(24)),
    ("https://maps.test/?key=AIza{}", made_up(35)),
    ("client = Client('sk-ant-api03-{}')", made_up(90)),
    ("//registry.test/:_authToken=npm_{}", made_up(36)),
    ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.{}", made_up(43)),
    ("postgres://app:{}@db.test/app", "correct-horse"),
    ("redis://:{}@cache", made_up(12)),
    ("curl -H 'Authorization: Bearer {}'", made_up(32)),
    ('API_KEY = "{}"', made_up(32, "0123456789abcdef")),
    ('const clientSecret: string = "{}";', made_up(30)),
    ("config['api_token'] = '{}'", made_up(24)),
    ('    "PASSWORD": "{}",', "Tr0ub4dor&3x"),
    ("SECRET_KEY = 'django-insecure-{}'", made_up(50, string.ascii_lowercase + "0123456789!@#%")),
    ("db:\n  password: {}\n", made_up(24)),
    ("Endpoint=x;AccountKey={}==;Suffix=y", made_up(86)),
]
ORDINARY = [
    "token = lexer.next_token()",
    "token = base64UrlEncodedAccessToken2;",
    'TOKEN = "IDENTIFIER_OR_KEYWORD_V2"',
    'password = "password"',
    'PASSWORD = "${DATABASE_PASSWORD_2}"',
    'password: "{{ vault_db_password_1 }}"',
    'secret = "projects/123/secrets/db-v2"',
    'api_key = os.environ["SERVICE_API_KEY"]',
    ".token = 0x00000000deadbeef12ab34cdULL;",
    'url = f"postgres://{user}:{password}@{host}"',
    "postgres://user:password@localhost",
    "https://example.test:8080/a@b",
    "task-scheduler-with-a-long-hyphenated-name-for-css",
    "ghp_" + "x" * 36,
    "Basic authentication_is_supported",
    f'if line == "{HEADER}":\n    return parse(line)\nend = "{FOOTER}"',
    f'sha256 = "{made_up(64, "0123456789abcdef")}"',
]


@pytest.mark.parametrize(("template", "secret"), CREDENTIALS)
def test_a_credential_is_masked_visibly(template, secret):
    text = "first\n" + template.format(secret) + "\nlast"
    masked = mask_text(text)
    assert "[MASKED:" in masked and secret[-8:] not in masked and secret[:8] not in masked
    assert masked.startswith("first\n") and masked.endswith("\nlast")
    assert mask_text(masked) == masked


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_code_is_left_alone(text):
    assert mask_text(text) == text


@pytest.mark.parametrize("joint", ["\n", "\r\n", "\\n", "\n      ", '\\n" +\n    "', "\n# ", " "])
@pytest.mark.parametrize("footer", [[FOOTER], []])
def test_a_private_key_is_masked_however_it_is_quoted(joint, footer):
    text = joint.join([HEADER, *KEY_LINES, *footer])
    masked = mask_text(text)
    assert not any(line[:12] in masked for line in KEY_LINES)
    assert masked.count("\n") == text.count("\n")


@given(st.lists(st.sampled_from([*(t.format(s) for t, s in CREDENTIALS), *ORDINARY, "é", "\n"])))
def test_masking_keeps_every_line_in_its_place(pieces):
    text = " ".join(pieces)
    assert mask(text.encode()).decode().count("\n") == text.count("\n")


def test_the_first_credential_is_named_with_its_line():
    assert find_credential(f"a\nb\nghp_{made_up(36)}".encode()) == (3, "github-token")
    assert find_credential(b"a") is None


# A file's name, and its text around the value.
SETTINGS = [
    ("application.properties", "spring.datasource.password=%"),
    ("application.yml", "jwt:\n  secret: ${JWT_SECRET:%}"),
    ("application.yml", "password: ${DB:%}"),
    ("application.yml", "url: jdbc:mysql://db/app?user=a&password=%&ssl=true"),
    ("application.yml", "url: jdbc:oracle:thin:app/%@db:1521/x"),
    ("appsettings.json", '{"Db": "Server=db;User Id=sa;Password=%;"}'),
    ("appsettings.json", '{"Db": "Server=db;Uid=sa;Pwd=%"}'),
    ("compose.yml", "    environment:\n      RABBITMQ_DEFAULT_PASS: % # broker"),
    ("compose.yml", "      - MYSQL_ROOT_PASSWORD=%"),
    ("compose.yml", "    command: redis-server --requirepass % --port 1"),
    ("values.yaml", "env:\n  - name: API_SECRET\n    value: %"),
    ("values.yaml", "licenseKey: '%'"),
    ("values.yaml", "password: >-\n  %"),
    ("secret.yaml", "apiVersion: v1\nstringData:\n  anything: %\nkind: Secret"),
    ("secret.yaml", "kind: Secret\ndata:\n  file: |\n    %\ntype: Opaque"),
    ("secret.json", '{"kind": "Secret", "data": {"anything": "%"}}'),
    ("prod.tfvars", 'db_pass = "%"'),
    ("variables.tf", 'variable "db_password" {\n  type = string\n  default = "%"\n}'),
    ("settings.py", 'SECRET_KEY = os.environ.get("SECRET_KEY", "%")'),
    ("settings.py", 'API_KEY: Final[str] = (\n    "%"\n)'),
    ("settings.py", 'API_KEYS = ["first-one-1", "%"]'),
    ("client.py", 'requests.get(url, auth=("deploy", "%"))'),
    ("database.yml", 'password: <%= ENV.fetch("DB_PASSWORD") { "%" } %>'),
    ("wp-config.php", "define( 'DB_PASSWORD', '%' );"),
    ("settings.xml", "<server><password>%</password></server>"),
    ("web.config", '<add key="ApiSecret" value="%" />'),
    ("Info.plist", "<key>APIToken</key>\n<string>%</string>"),
    ("Dockerfile", "ENV DB_PASSWORD %"),
    ("build.gradle", "    storePassword '%'"),
    ("init.sql", "CREATE USER app IDENTIFIED BY '%';"),
    ("init.sql", "CREATE ROLE app WITH LOGIN PASSWORD '%';"),
    ("app.log.1", "retrying with password=%"),
    ("a.ipynb", r'{"source": ["password = \"%\"\n"]}'),
    ("redis.conf", "requirepass %"),
    ("config.go", 'const apiKey string = "%"'),
    ("config.go", 'sql.Open("mysql", "app:%@tcp(db)/x")'),
    ("config.h", '#define WIFI_PASSWORD "%"'),
    ("config.js", 'const secret = process.env.JWT_SECRET || "%";'),
    ("Db.java", 'source.setPassword("%");'),
    ("Db.cs", 'var db = "Server=db;Password=%;";'),
    ("", "mysql -uroot -p% app"),
    ("", "PGPASSWORD=% psql"),
    ("", "curl -H 'Authorization: token 1a2b3c4d5e' -u deploy:% https://example.invalid"),
    ("", "curl -H 'Authorization: token %' -u deploy:1a2b3c4d5e https://example.invalid"),
    ("", "deploy --password % --now"),
    ("", "echo % | docker login -u ci --password-stdin"),
    ("", r'{"body": "{\"password\": \"%\"}"}'),
    ("", "connecting with password: %"),
]
GENERATED = [
    ("appsettings.json", '{"Jwt": {"Key": "%"}}'),
    ("appsettings.json", '{"Sas": "https://a.example.invalid/c?sv=1&sig=%"}'),
    ("key.json", '{"kty": "EC", "d": "%"}'),
    ("cluster.yaml", "    client-key-data: %"),
    ("settings.py", 'init(dsn="https://%@sentry.example.invalid/1")'),
    ("", "extraheader = AUTHORIZATION: basic %"),
    ("", "< Set-Cookie: sessionid=%; Path=/"),
    ("", "Cookie: theme=dark; sid=%"),
]
NO_CREDENTIAL = [
    ("a.ts", "private credentials: AwsS3V4Credentials;\npassword = hunter2;"),
    ("a.py", "get_token = getOAuth2TokenV2\nlogin(password=pw12, token=t0k3nV4lu3)"),
    ("a.py", "def sk_test_rejectsAnExpiredCardAtOnce(secret: 'Ed25519Signer'): ..."),
    ("a.py", 'print("password=" + pw2 + "&token="+token2()+"x", f"{f(password=pw12)}")'),
    ("a.py", 'fields = ["password", "address1"]\nurl = f"?token={token2}"'),
    ("a.py", 'if password:\n    """Hash1."""'),
    ("a.js", 'type = hidden ? "password" : "text1"; s = /"/; f(token=a1b2c3d4e5,b="x")'),
    ("a.js", 'fetch(url, {credentials: "same-origin", token: "keyword", secret: `${a}1234`})'),
    ("a.js", 'import { secret } from "@a1/S3V4x2-Sig4v1"; secret(get("idcta-v2/idcta-1"))'),
    ("a.vue", '<Login :password="typed1" v-model:token="form1234" />'),
    ("a.php", "$password = \"$first$second\"; ['password' => 'required|min:8'];"),
    ("routes.rb", 'get "password" => "passwords#edit"'),
    ("bin/tool", "#!/usr/bin/env python3\npassword=typed\n"),
    ("a.ipynb", r'{"source": ["password=typed2\n", "token = other2"]}'),
    ("", "token: src/v2/token.py:Token.parse\npassword: bcrypt\npass=1234 fail=0"),
    ("", f"The secret was rotated in '{made_up(40, '0123456789abcdef')}'."),
    ("main.tf", "password = var.db_password1"),
    ("run.sh", 'TOKEN=$(get_token 1)\nPASSWORD="$1"\nSECRET=`read_it`\necho "Bad password: retry"'),
    ("package.json", '{"jsonwebtoken": "^9.0.0", "password": 123456}'),
    ("ci.yml", "id-token: write\ntoken: ${{ secrets.TOKEN }}\npassword: *shared\nsecret: !Ref Db1"),
    ("pod.yaml", "secretName: db-1\nexistingSecret: db-1\npasswordFile: /run/db\ntoken_ttl: 3600"),
    ("pod.yaml", "kind: ConfigMap\nref:\n  kind: Secret\ndata:\n  host: database"),
    ("api.yaml", "password:\n  type: string\nsecret: The shared secret"),
    ("locales/de.json", '{"password": "Passwort"}'),
    ("", 'error: "Give the --password option"'),
    ("", "Use the --password option.\npassword: required\nThe token: a lexer's unit."),
    ("", "    login(user, password=password2)\n  private credentials: AwsS3V4Credentials;"),
    ("", f"---\nkey: {made_up(40, '0123456789abcdef')}\n---"),
    ("", "PWD=/srv/app\nmkdir -p build1\nmysql -u root -p app\nPASS: test_login1\n"),
]


def planted(template, value):
    head, _, tail = template.replace("<%", "<\0").replace("%>", "\0>").partition("%")
    return (head + value + tail).replace("\0", "%")


@pytest.mark.parametrize(
    ("path", "template", "value"),
    [(*each, value) for each in SETTINGS for value in ("hunter2024", "Tr0ub!4dor", made_up(24))]
    + [(*each, made_up(43)) for each in GENERATED],
)
def test_a_value_is_masked_by_its_key_or_its_place(path, template, value):
    masked = mask_text(planted(template, value) + "\n", path)
    assert value[:5] not in masked and value[-5:] not in masked
    assert mask_text(masked, path) == masked


@pytest.mark.parametrize(("path", "text"), NO_CREDENTIAL)
def test_names_references_and_labels_stay(path, text):
    assert mask_text(text, path) == text


@pytest.mark.parametrize(
    ("template", "alphabet", "length"),
    [
        ("SECRET_KEY = '%'", string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)", 50),
        ("password: %", string.ascii_letters + string.digits, 16),
        ('token = "%"', string.ascii_lowercase + "234567", 52),
        ("aws_secret_access_key = %", string.ascii_letters + string.digits + "+/", 40),
        ("API_KEY=%", "0123456789abcdef", 32),
    ],
)
@pytest.mark.parametrize("path", ["", "a.ini"])
def test_a_generated_value_is_not_left_to_chance(path, template, alphabet, length):
    chance = random.Random(1)
    lines = [planted(template, "".join(chance.choices(alphabet, k=length))) for _ in range(1000)]
    masked = mask_text("\n".join(lines), path).split("\n")
    assert [line for line in masked if not line.rstrip("'\"").endswith("]")] == []


def test_an_option_is_masked_at_the_end_of_a_quoted_command():
    assert "opensesame" not in mask_text('sh -c "deploy --password opensesame"')


def test_a_long_value_is_masked_to_its_end():
    assert mask_text(f'token = "{made_up(5000)}" # end') == 'token = "[MASKED:secret]" # end'


def test_a_private_key_in_base64_is_masked_and_a_certificate_is_not():
    key, certificate = (
        base64.b64encode("\n".join([header, *KEY_LINES]).encode()).decode()
        for header in (HEADER, "-----BEGIN CERTIFICATE-----")
    )
    assert mask_text(f"a: {key}\nb: {certificate}") == f"a: [MASKED:private-key]\nb: {certificate}"


def test_added_patterns_mask_their_match_or_their_group():
    try:
        use_patterns([r"ACME-\d{6}", r"badge (\d+)", r"(?s)<<.*>>"])
        assert mask_text("ACME-123456, badge 77 <<a\nb>>") == (
            "[MASKED:policy], badge [MASKED:policy] [MASKED:policy]\n[MASKED:policy]"
        )
        for wrong in ("(", "a*"):
            with pytest.raises(ValueError, match=r"pattern|empty"):
                use_patterns([wrong])
    finally:
        use_patterns([])
