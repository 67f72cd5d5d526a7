package io.github.poolguard;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.poolguard.internal.database.DatabaseKind;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

    private static final String ROOT = "io.github.poolguard";
    private static final String INTERNAL = ROOT + ".internal.";
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            support         |
            jdbc            | com.zaxxer..
            work            | support org.springframework.. org.aopalliance.. jakarta.servlet.. io.micrometer.. reactor.. org.slf4j
            database        | . support javax.sql javax.net.ssl com.zaxxer..
            stack           | database org.springframework.asm org.springframework.util
            snapshot        | support database stack
            tracking        | . support database stack snapshot jdbc work com.zaxxer..
            protection      | . support pool stack snapshot tracking work com.zaxxer..
            pool            | . database stack snapshot tracking support com.zaxxer.. org.springframework.util
            probe           | . support database snapshot pool javax.sql javax.net com.zaxxer.. org.apache.commons.logging
            budget          | . support database probe
            sizing          | . support snapshot pool
            diagnosis       | . support database stack snapshot pool probe budget sizing
            diagnosis.cause | . support database stack snapshot pool probe sizing diagnosis
            report          | . support protection work database stack snapshot tracking pool probe budget sizing diagnosis diagnosis.cause com.zaxxer.. org.apache.commons.logging
            actuate         | . support org.slf4j org.springframework.. io.micrometer.. org.apache.commons.logging
            spring          | support work stack database tracking pool javax.sql com.zaxxer.. org.springframework.. org.aopalliance.. org.apache.commons.logging
            """)
    void dataFlowsOneWay(String part, String mayKnow) {
        Stream<String> allowed = mayKnow == null
                ? Stream.empty()
                : Arrays.stream(mayKnow.split(" "))
                        .map(name ->
                                name.equals(".") ? ROOT : name.matches("\\w+(\\.cause)?") ? INTERNAL + name : name);
        mayOnlyKnow(INTERNAL + part, allowed);
    }

    @Test
    void theApiKnowsNothingInternal() {
        mayOnlyKnow(
                ROOT,
                Stream.of(
                        "org.springframework.boot.actuate.endpoint",
                        "com.fasterxml.jackson.annotation",
                        "com.zaxxer.hikari"));
    }

    private static void mayOnlyKnow(String part, Stream<String> allowed) {
        classes()
                .that()
                .resideInAPackage(part)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(allowed, Stream.of(part, "", "java..", "org.jspecify.."))
                        .toArray(String[]::new))
                .check(CODE);
    }

    @Test
    void noPackageKnowsOneThatKnowsIt() {
        slices().matching(INTERNAL + "(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void aVendorIsNamedOnlyInTheDatabasePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "database")
                .should()
                .accessField(DatabaseKind.class, "POSTGRESQL")
                .orShould()
                .accessField(DatabaseKind.class, "MYSQL")
                .check(CODE);
    }

    @Test
    void logicHasNoThreadsClockOrDatabaseOfItsOwn() {
        noClasses()
                .that()
                .resideInAnyPackage("..sizing", "..budget", "..diagnosis..", "..snapshot")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.util.concurrent..", "java.sql")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Instant.class, Clock.class)
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CODE);
    }
}
