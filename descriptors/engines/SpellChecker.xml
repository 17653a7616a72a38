<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.lexicon.spell_checker.SpellChecker</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>SpellChecker</name>
    <description>Suggests a correction for each misspelled word, by edit distance. The text is not changed.

It prefers words of the targets, then of the question, then of the reading text, and then those of the word list.
Known words, the teacher's terms, names and numbers are not corrected, nor is any word of a language without rules.</description>
    <configurationParameters>
      <configurationParameter>
        <name>max_distance</name>
        <description>The maximum edit distance between a word and its correction. Short words have a lower limit.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>max_distance</name>
        <value>
          <integer>2</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SpellingAnomaly</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SuggestedAction</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>wordlist</key>
      <description>A text file with one word per line, with or without counts, or a Hunspell .dic file beside its .aff.</description>
      <optional>true</optional>
    </externalResourceDependency>
    <externalResourceDependency>
      <key>terms</key>
      <description>A WN-LMF file, a GermaNet directory, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
