import pytest

from codekeep.languages import registry


def read(language, kind, text):
    return registry.conventions(language).read_manifests[kind](text)


@pytest.mark.parametrize(
    ("language", "kind", "text"),
    [
        (
            "csharp",
            "*.csproj",
            """<!-- <PackageReference Include="old.lib" /> --><OutputType> exe </OutputType>
            <PackageReference Version='1'\n Include = 'new.lib' />""",
        ),
        (
            "java",
            "pom.xml",
            """<packaging>\n war\n</packaging><dependencies>
            <!-- <groupId>old.lib</groupId> --><groupId> new.lib </groupId>""",
        ),
        ("kotlin", "build.gradle", "application {}\n  // api 'old.lib:a:1'\napi 'new.lib:a:1'\n"),
    ],
)
def test_layout_and_comments_do_not_change_what_a_manifest_says(language, kind, text):
    manifest = read(language, kind, text)
    assert list(manifest.dependencies) == ["new.lib"]
    assert manifest.is_application


def test_an_activity_that_is_commented_out_is_no_entry_point():
    text = """<application android:name = '.Shop'>
        <!-- <activity android:name=".Old">LAUNCHER</activity> --></application>"""
    assert [each.symbol for each in read("kotlin", "AndroidManifest.xml", text).programs] == [
        "Shop"
    ]
