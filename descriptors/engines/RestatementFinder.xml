<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.meaning.restatement_finder.RestatementFinder</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>RestatementFinder</name>
    <description>Finds the selected targets that the answer merely restates.

A literal restatement equals the target, or a variant that its notation accepts, after changes that cannot alter
the meaning. Any other restatement may change the order, the function words and the inflection, abbreviate a name
and omit what the question gives. It must add nothing, and have neither a conflict with the target nor an evasion.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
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
          <type>cas_pipeline.type.Conflict</type>
          <type>cas_pipeline.type.Evasion</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Restatement</type>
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
