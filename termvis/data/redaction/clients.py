"""Where well-known programs take a secret. An option with a telling name, such as `--password`, needs no entry."""

from typing import NamedTuple


class Client(NamedTuple):
    """Each field holds words, with spaces between."""

    programs: str
    when: str = ""  # the entry holds only in a command with one of these words
    options: str = ""  # their value is a secret: `-a SECRET`, `-aSECRET`, `--body=SECRET`
    joined: str = ""  # only `-pSECRET`, as a lone `-p` makes the program ask
    pairs: str = ""  # their value is a name, the separator and a secret; `*` is any operand
    separator: str = ":"
    last: int = 0  # the last word is a secret if at least this many operands follow the `when` word
    stdin: bool = False  # what it reads is a secret


CLIENTS = (
    # Databases and queues
    Client("mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump mysqlbinlog mysqlsh", joined="-p"),
    Client("mariadb mariadb-dump mariadb-admin mariabackup xtrabackup", joined="-p"),
    Client("mysqladmin mariadb-admin", when="password", last=1),
    Client("mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles", options="-p"),
    Client("redis-cli redis-benchmark valkey-cli keydb-cli", options="-a"),
    Client("redis-cli valkey-cli keydb-cli", when="AUTH auth", last=1),
    Client("sqlcmd bcp osql isql tsql mssql-cli mosquitto_pub mosquitto_sub", options="-P"),
    Client("cqlsh cypher-shell couchbase-cli rabbitmqadmin beeline mycli influx", options="-p"),
    Client("influx", options="-t"),
    Client("sqlplus sqlldr expdp impdp rman", pairs="*", separator="/"),
    Client("rabbitmqctl", when="add_user change_password authenticate_user", last=2),
    Client("neo4j-admin", when="set-initial-password", last=1),
    Client("etcdctl", pairs="--user -u"),
    # Clouds and registries
    Client("login", options="-p", stdin=True),  # of docker, helm, az and most others
    Client("az", when="sql mysql postgres", options="-p"),
    Client("cf", when="auth", last=2),
    Client("skopeo podman buildah", pairs="--creds --src-creds --dest-creds"),
    Client("kubectl oc", when="secret", pairs="--from-literal", separator="="),
    Client("gh glab", when="secret", options="-b --body", stdin=True),
    Client("az", when="secret", options="--value"),
    Client("aws", when="secretsmanager", options="--secret-string --secret-binary"),
    Client("aws", when="SecureString --type=SecureString", options="--value"),
    Client("docker podman wrangler gcloud", when="secret secrets", stdin=True),
    Client("vault bao", when="login unseal", last=1),
    Client("mc", when="alias", last=5),
    Client("doctl vercel codecov", options="-t"),
    Client("pulumi", when="--secret", last=1),
    Client("ngrok", when="authtoken add-authtoken", last=1),
    # Packages
    Client("twine", options="-p"),
    Client("poetry uv hatch", when="publish", options="-p"),
    Client("cargo wandb", when="login", last=1),
    Client("snyk", when="auth", last=1),
    Client("poetry composer", when="http-basic", last=2),
    Client("bundle", when="config", pairs="*"),
    Client("dotnet nuget choco gem", when="push", options="-k"),
    Client("dotnet", when="source dev-certs", options="-p"),
    Client("nuget", when="setapikey setApiKey", last=1),
    # The web, logins and archives
    Client("curl", pairs="-u --user -U --proxy-user -E --cert"),
    Client("curl", pairs="-b --cookie", separator="="),
    Client("http https xh", pairs="-a --auth"),
    Client("ab", pairs="-A -P"),
    Client("lftp", pairs="-u", separator=","),
    Client("smbclient rpcclient", pairs="-U --user", separator="%"),
    Client("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", options="-w"),
    Client("xfreerdp wlfreerdp", joined="/p:"),
    Client("sshpass", options="-p"),
    Client("ssh-keygen", options="-N -P"),
    Client("openssl", when="enc", options="-k -K"),
    Client("security", when="unlock-keychain create-keychain import add-generic-password", options="-p -P -w"),
    Client("zip unzip ipmitool", options="-P"),
    Client("7z 7za rar unrar", joined="-p"),
    Client("htpasswd", when="-b", last=2),
    Client("nmcli", options="password wifi-sec.psk"),
    Client("ipmiutil", when="lan user", options="-p"),
    Client("wpa_passphrase", last=2),
    Client("sudo", when="-S --stdin", stdin=True),
    Client("chpasswd passwd smbpasswd kinit cryptsetup", stdin=True),
)
#: `-u NAME -p WORD` gives a password to any program but these.
NO_PASSWORD_AFTER_USER = frozenset(("journalctl", "systemd-run", "diff", "git", "rsync", "cp", "tar"))
#: With one of these, any program reads a secret.
STDIN_OPTIONS = ("--password-stdin", "--with-token", "--token-stdin", "--passphrase-fd")
#: The options after one of these are its own, and not those of a client before it: `sshpass -e ssh -p 22`.
OTHER_PROGRAMS = frozenset(("ssh", "scp", "sftp", "rsync", "mkdir"))
