package io.github.poolguard;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.diagnosis.FindingKind;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Holds the manual to the names that users see. */
class ManualTest {

    private static String manual() throws IOException {
        try (Stream<Path> pages = Files.list(Path.of("../docs"))) {
            return pages.filter(page -> page.toString().endsWith(".md"))
                    .map(page -> org.assertj.core.util.Files.contentOf(page.toFile(), StandardCharsets.UTF_8))
                    .collect(Collectors.joining());
        }
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Report.class,
                Finding.class,
                PoolReport.class,
                Protection.class,
                LittlesLaw.class,
                Budget.class,
                Incident.class,
                PoolDetail.class,
                Sizing.class,
                Headroom.class,
                Forecast.class,
                Plan.class,
                PlanRequest.class,
                ShardGroup.class
            })
    void namesEveryFieldOfTheEndpoint(Class<?> type) throws IOException {
        String manual = manual();
        assertThat(Stream.concat(Stream.of(type), Arrays.stream(type.getClasses()))
                        .filter(Class::isRecord)
                        .flatMap(each -> Arrays.stream(each.getRecordComponents())))
                .extracting(RecordComponent::getName)
                .allMatch(name -> manual.contains(name + "`"));
    }

    @Test
    void everyFindingIdHasAConstantAKindAndARow() throws IOException {
        List<Field> constants = List.of(FindingIds.class.getFields());
        assertThat(constants)
                .extracting(Field::getName)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(FindingKind.values()).map(Enum::name).toList());
        String page = Files.readString(Path.of("../docs/findings.md"));
        assertThat(constants).allSatisfy(constant -> assertThat(page).contains("`" + constant.get(null) + "`"));
    }

    @Test
    void listsEveryPropertyAndEachHasADescriptionForTheIde() throws IOException {
        String page = Files.readString(Path.of("../docs/configuration.md"));
        assertThat(JsonMapper.shared()
                        .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                        .get("properties"))
                .filteredOn(property -> property.get("name").asString().startsWith("poolguard."))
                .isNotEmpty()
                .allSatisfy(property -> {
                    assertThat(page).contains("`" + property.get("name").asString() + "`");
                    assertThat(property.path("description").asString(""))
                            .as(property.toString())
                            .isNotBlank();
                });
    }
}
