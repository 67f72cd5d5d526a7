package io.github.poolguard.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SqlMaskTest {

    private static final String SECRET = "7731";
    private static final List<String> NOISE = List.of(
            SECRET,
            "s" + SECRET,
            "'",
            "\"",
            "`",
            "\\",
            "$",
            "$$",
            "$a$",
            "--",
            "#",
            "/*",
            "*/",
            "\n",
            "\r",
            " ",
            "?",
            "[",
            "]");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRESQL | select * from t1 where a = 'it''s' and b > -1.5e3 -- why  | select * from t1 where a = ? and b > -?
            POSTGRESQL | select E'a\\'b', $tag$ $$ ' $tag$, "Name" /* a /* b */ c */ | select ?, ?, "Name"
            POSTGRESQL | select x from t where id in (1, 2, 3, 4, 5) and ok = TRUE  | select x from t where id in (?, ...) and ok = ?
            POSTGRESQL | select 'a\\' , 'b'                                         |
            POSTGRESQL | SET app.email = "someone@example.com"                      | SET ...
            POSTGRESQL | select 1; SET app.key TO secret                            | select ?; SET ...
            POSTGRESQL | select "Id" as "a/b" from t where a = "me@example.com"     | select "Id" as "a/b" from t where a = ?
            POSTGRESQL | lock table shop."Orders" in exclusive mode                 | lock table shop."Orders" ...
            POSTGRESQL | (select a from t) union (select b from u)                  | (select a from t) union (select b from u)
            OTHER      | {? = call total(?)}                                        | {? = call total(?)}
            OTHER      | ALTER USER u IDENTIFIED BY secret                          | ALTER USER ...
            OTHER      | select 1 exec sp_password secret                           | select ? exec ...
            POSTGRESQL | select 'open                                               |
            MYSQL      | select `a b`, "text", 0xFF, x'00' from t # why             | select `a b`, ?, ?, x? from t
            MYSQL      | select 5--'1                                               |
            MYSQL      | select /*! 'a */ b' */ 1                                   |
            OTHER      | select q'[it's]' from dual                                 |
            """)
    void masksOrLeavesOut(DatabaseKind kind, String sql, String masked) {
        assertThat(SqlMask.mask(sql, kind)).isEqualTo(masked);
    }

    @Test
    void aHugeStatementIsCutAndALiteralCutInTwoIsNotShown() {
        assertThat(SqlMask.mask("select " + "a, ".repeat(400_000), DatabaseKind.POSTGRESQL))
                .hasSizeLessThan(500)
                .endsWith("...");
        assertThat(SqlMask.mask("select '" + SECRET.repeat(300_000) + "'", DatabaseKind.POSTGRESQL))
                .isNull();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void nothingInALiteralOrCommentSurvives(DatabaseKind kind) {
        Random random = new Random(20);
        int shown = 0;
        for (int i = 0; i < 20_000; i++) {
            String sql = Stream.generate(() -> hiddenPart(kind, random))
                    .limit(1 + random.nextInt(4))
                    .collect(Collectors.joining(" , kept ", "select ", " from t"));
            String masked = SqlMask.mask(sql, kind);
            if (masked != null) {
                shown++;
                assertThat(masked).as(sql).doesNotContain(SECRET).endsWith("from t");
            }
        }
        assertThat(shown).isGreaterThan(15_000);
    }

    @ParameterizedTest
    @EnumSource
    void noValueOfAStatementThatIsNoQuerySurvives(DatabaseKind kind) {
        List<String> before = List.of("", "select 1; ", "/* a */ ", "begin; ", "update t set a = 1;\n");
        List<String> forms = List.of(
                "set app.key to %s",
                "SET @key=%s",
                "set local %s = 1",
                "alter user u identified by %s",
                "alter role r password %s",
                "create user u identified by %s",
                "alter table t add c text default %s",
                "notify %s",
                "exec p %s",
                "%s");
        List<String> values =
                List.of("s" + SECRET, "\"s" + SECRET + "\"", "`s" + SECRET + "`", "a.s" + SECRET, "[s" + SECRET + "]");
        Random random = new Random(21);
        for (int i = 0; i < 5000; i++) {
            String sql = before.get(random.nextInt(before.size()))
                    + forms.get(random.nextInt(forms.size())).formatted(values.get(random.nextInt(values.size())));
            assertThat(String.valueOf(SqlMask.mask(sql, kind))).as(sql).doesNotContain(SECRET);
        }
    }

    /** A literal or comment with hostile contents, written as the server would read it under one of its settings. */
    private static String hiddenPart(DatabaseKind kind, Random random) {
        String text = random.ints(random.nextInt(6), 0, NOISE.size())
                .mapToObj(NOISE::get)
                .collect(Collectors.joining());
        String escaped = text.replace("\\", "\\\\");
        boolean postgres = kind == DatabaseKind.POSTGRESQL;
        return switch (random.nextInt(7)) {
            case 0 -> "'" + text.replace("'", "''") + "'";
            case 1 -> (postgres ? "E'" : "'") + escaped.replace("'", "\\'") + "'";
            case 2 -> postgres ? "$q$" + text + "$q$" : '"' + escaped.replace("\"", "\\\"") + '"';
            case 3 -> "/* " + text.replace("*", "") + " */";
            case 4 -> (postgres ? "--" : random.nextBoolean() ? "#" : "-- ") + text.replaceAll("[\r\n]", "") + "\n";
            case 5 -> postgres ? "$$" + text.replace("$", "") + "$$" : '"' + text.replace("\"", "\"\"") + '"';
            default -> List.of("", ".", "0x", "1.0e-", "1_").get(random.nextInt(5)) + SECRET;
        };
    }
}
