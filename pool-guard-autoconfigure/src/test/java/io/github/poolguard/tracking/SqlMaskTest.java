package io.github.poolguard.tracking;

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
            POSTGRESQL | select 'open                                               |
            MYSQL      | select `a b`, "text", 0xFF, x'00' from t # why             | select `a b`, ?, ?, x? from t
            MYSQL      | select 5--'1                                               |
            MYSQL      | select /*! 'a */ b' */ 1                                   |
            OTHER      | select q'[it's]' from dual                                 |
            """)
    void masksOrLeavesOut(Dialect dialect, String sql, String masked) {
        assertThat(SqlMask.mask(sql, dialect)).isEqualTo(masked);
    }

    @Test
    void aHugeStatementIsCutAndALiteralCutInTwoIsNotShown() {
        assertThat(SqlMask.mask("select " + "a, ".repeat(400_000), Dialect.POSTGRESQL))
                .hasSizeLessThan(500)
                .endsWith("...");
        assertThat(SqlMask.mask("select '" + SECRET.repeat(300_000) + "'", Dialect.POSTGRESQL))
                .isNull();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void nothingInALiteralOrCommentSurvives(Dialect dialect) {
        Random random = new Random(20);
        int shown = 0;
        for (int i = 0; i < 20_000; i++) {
            String sql = Stream.generate(() -> hiddenPart(dialect, random))
                    .limit(1 + random.nextInt(4))
                    .collect(Collectors.joining(" , kept ", "select ", " from t"));
            String masked = SqlMask.mask(sql, dialect);
            if (masked != null) {
                shown++;
                assertThat(masked).as(sql).doesNotContain(SECRET).endsWith("from t");
            }
        }
        assertThat(shown).isGreaterThan(15_000);
    }

    /** A literal or comment with hostile contents, written as the server would read it under one of its settings. */
    private static String hiddenPart(Dialect dialect, Random random) {
        String text = random.ints(random.nextInt(6), 0, NOISE.size())
                .mapToObj(NOISE::get)
                .collect(Collectors.joining());
        String escaped = text.replace("\\", "\\\\");
        boolean postgres = dialect == Dialect.POSTGRESQL;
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
