<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.meaning.conflict_finder.ConflictFinder</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ConflictFinder</name>
    <description>Marks where the answer conflicts with each selected target, however many words they share.

It finds a negated target, an antonym, another number, name or alternative, two candidates at once, swapped roles,
and an answer that the key lists as wrong.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.alignment"/>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.kinds"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.meaning"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Target</type>
          <type>cas_pipeline.type.QuestionType</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
          <type>cas_pipeline.type.Negation</type>
          <type>cas_pipeline.type.Quantity</type>
          <type>cas_pipeline.type.TokenAlignment</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Conflict</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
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
